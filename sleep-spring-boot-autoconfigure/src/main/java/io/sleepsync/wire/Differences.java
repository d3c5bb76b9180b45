package io.sleepsync.wire;

import java.util.Locale;

/** Which differences a subscriber is told. */
public enum Differences {
    /** What really changed. */
    EFFECTIVE,
    /** What each write asked for, whether or not it changed anything. */
    POTENTIAL;

    /** The name in settings and bodies. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
