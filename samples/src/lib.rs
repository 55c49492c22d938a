//! Small programs that show Framewright at work.
