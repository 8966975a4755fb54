mod engine;
mod formats;
mod life;
mod view;
mod world;
