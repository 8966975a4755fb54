mod formats;
mod life;
