//! The text that the model keeps ready for drawing. It is made when the model changes, because it
//! asks the engine or the file system.

pub mod graph;
pub mod inspector;
pub mod lists;
pub mod pages;
pub mod run;
