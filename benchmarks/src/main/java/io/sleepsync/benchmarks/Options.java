package io.sleepsync.benchmarks;

import io.sleepsync.benchmarks.scenario.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command line. */
record Options(List<Scenario> scenarios, double scale, boolean jfr, boolean publish, List<String> settings) {

    static final String USAGE = """
            Usage: benchmarks/run [--no-build] [option...] [scenario...]

              --no-build        use the classes as they are; it must come first
              --scale=0.01      multiply all rows, clients and rounds; such results are kept apart
              --jfr             record each scenario's JVM with Flight Recorder; such results are kept apart
              --set=name=value  give every app this Spring property; such results are kept apart
              --publish         put the latest results into docs/performance.md; alone, it measures nothing

            Scenarios (default: all):\s""" + String.join(" ", Scenario.titles());

    static Options parse(List<String> arguments) {
        List<Scenario> scenarios = new ArrayList<>();
        List<String> settings = new ArrayList<>();
        double scale = 1;
        for (String argument : arguments) {
            if (argument.matches("--scale=\\d*\\.?\\d+")) {
                scale = Double.parseDouble(argument.substring("--scale=".length()));
            } else if (argument.matches("--set=[^=]+=.*")) {
                settings.add(argument.substring("--set=".length()));
            } else if (!argument.equals("--jfr") && !argument.equals("--publish")) {
                scenarios.add(Scenario.titled(argument));
            }
        }
        boolean publish = arguments.contains("--publish");
        if (scenarios.isEmpty() && !publish) {
            scenarios.addAll(List.of(Scenario.values()));
        }
        return new Options(scenarios, scale, arguments.contains("--jfr"), publish, settings);
    }

    /** A scaled, profiled or specially set run never replaces the figures of a standard one. */
    Path directory() {
        String kind = (scale == 1 ? "" : "-" + scale) + (jfr ? "-jfr" : "") + (settings.isEmpty() ? "" : "-set");
        return Path.of("benchmarks/target", "results" + kind);
    }
}
