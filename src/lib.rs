mod engine;
mod formats;
mod life;
mod world;
