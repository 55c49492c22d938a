//! The framewright command.
