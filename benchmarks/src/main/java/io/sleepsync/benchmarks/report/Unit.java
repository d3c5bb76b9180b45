package io.sleepsync.benchmarks.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** What a figure counts. Less is better, except for rates. */
public enum Unit {
    MILLIS(" ms"),
    SECONDS(" s"),
    PER_SECOND("/s"),
    PERCENT_ADDED("%"),
    PERCENT_OF_CORE("% of a core"),
    BYTES(" B"),
    MEGABYTES(" MB");

    private final String suffix;

    Unit(String suffix) {
        this.suffix = suffix;
    }

    String format(double value) {
        return (this == PERCENT_ADDED && value >= 0 ? "+" : "") + threeDigits(value) + suffix;
    }

    static String threeDigits(double value) {
        return new DecimalFormat("#,##0.####", DecimalFormatSymbols.getInstance(Locale.ROOT))
                .format(BigDecimal.valueOf(value).round(new MathContext(3)));
    }
}
