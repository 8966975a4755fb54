//! The texture engine against the reference stepper.

mod families;
mod helpers;
mod kernels;
mod shaders;
mod soups;
mod sparse;
mod storage;
mod tuner;
