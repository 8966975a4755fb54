mod helpers;
mod kernels;
mod shaders;
mod sparse;
mod storage;
mod tuner;
