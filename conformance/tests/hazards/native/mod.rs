//! Native passes, with every stage, access and kind of attachment that they can declare.
//!
//! Each pass declares a use to the graph, and then tells the driver what the specification says of that use.

mod deeds;
mod random;
mod sabotage;
mod script;
mod targets;
