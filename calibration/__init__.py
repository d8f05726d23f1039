"""Every verdict, tried on simulated data with no effect and with a planted one."""
