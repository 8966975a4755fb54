mod engine;
mod formats;
mod life;
