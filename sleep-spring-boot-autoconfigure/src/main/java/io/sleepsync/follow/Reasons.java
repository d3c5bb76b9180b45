package io.sleepsync.follow;

import org.springframework.core.NestedExceptionUtils;

/** Puts failures into words. */
public final class Reasons {

    private static final int LONGEST = 1000;

    private Reasons() {}

    /** One bounded line about the root cause, fit for a log and a text column. */
    public static String describe(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        return line(cause.getMessage() == null ? cause.toString() : cause.getMessage());
    }

    static String line(String text) {
        String line = text.replaceAll("[\\p{Cntrl}\\s]+", " ");
        return line.substring(0, Math.min(line.length(), LONGEST));
    }
}
