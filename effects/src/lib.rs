//! Built-in effects for Framewright.
