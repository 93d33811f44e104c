"""The parts of `optimize`: what can go without a trace, what can go within a tolerance, and what each gave."""
