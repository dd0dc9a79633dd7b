// At 60 frames a second, drawing takes the whole CPU and no page ever loads.
pref("layout.frame_rate", 2);
pref("ui.prefersReducedMotion", 1);
