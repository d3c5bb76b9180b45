package io.sleepsync.benchmarks.report;

import io.sleepsync.benchmarks.report.Result.Bar;
import io.sleepsync.benchmarks.report.Result.Verdict;
import java.util.List;
import org.springframework.web.util.HtmlUtils;

/** An SVG bar for each result whose target is a ratio, on a logarithmic axis. */
final class Chart {

    private static final int WIDTH = 960;
    private static final int TOP = 56;
    private static final int ROW = 34;
    private static final int PARITY = 580;
    private static final int DECADE = 130;
    private static final double LEAST = 0.1;
    private static final double MOST = 300;

    private Chart() {}

    static String of(List<Result> results) {
        StringBuilder bars = new StringBuilder();
        int bottom = TOP;
        for (Result result : results) {
            if (result.bar() != null) {
                bars.append(row(result, result.bar(), bottom));
                bottom += ROW;
            }
        }
        return """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %s %s" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="10" y="20" font-size="14" font-weight="bold">How many times better than the peer \
                (a black mark is the target; orange misses it)</text>
                %s%s</svg>
                """.formatted(WIDTH, bottom + 10, axis(bottom), bars);
    }

    private static String axis(int bottom) {
        StringBuilder axis = new StringBuilder();
        for (double times : new double[] {LEAST, 1, 10, 100}) {
            axis.append("""
                    <path d="M%s %sV%s" stroke="#ccc"/><text x="%s" y="%s" text-anchor="middle">%sx</text>
                    """.formatted(x(times), TOP - 6, bottom, x(times), TOP - 12, Unit.threeDigits(times)));
        }
        return axis.toString();
    }

    private static String row(Result result, Bar bar, int y) {
        long end = x(bar.timesBetter());
        long target = x(bar.wanted());
        return """
                <g transform="translate(0 %s)">
                <text x="10" y="12">%s</text><text x="10" y="26" fill="#666">beside %s</text>
                <path d="M%s 15H%s" stroke="%s" stroke-width="18"/><path d="M%s 2v26" stroke="#000" stroke-width="2"/>
                <text x="%s" y="19">%sx</text>
                </g>
                """.formatted(
                        y,
                        HtmlUtils.htmlEscape(result.work(), "UTF-8"),
                        HtmlUtils.htmlEscape(bar.peer(), "UTF-8"),
                        PARITY,
                        end,
                        result.verdict() == Verdict.MET ? "#2b7bba" : "#e08214",
                        target,
                        Math.max(PARITY, Math.max(end, target)) + 6,
                        Unit.threeDigits(bar.timesBetter()));
    }

    private static long x(double times) {
        return PARITY + Math.round(DECADE * Math.log10(Math.max(LEAST, Math.min(MOST, times))));
    }
}
