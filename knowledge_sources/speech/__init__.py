"""Speech and music apart: a learned witness, and the factorial scaled HMM that it guides."""
