"""From hand-ins to marks, feedback and LMS files."""
