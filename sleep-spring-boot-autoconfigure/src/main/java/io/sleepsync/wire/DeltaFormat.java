package io.sleepsync.wire;

import java.util.Locale;

/** The shape of the bodies that a subscriber is sent. */
public enum DeltaFormat {
    /** Our own: numbered changes with their fields and documents. */
    CHANGES,
    /** What the README of mu-semtech's delta service shows. */
    TRIPLES,
    /** What that service's code sends. */
    TYPED_TRIPLES;

    /** The name in settings and bodies. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
