package io.sleepsync.benchmarks.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/** A directory with every result so far, and the table and chart of each scenario's latest run. */
public final class Results {

    private static final String BEGIN = "<!-- results -->\n";
    private static final String END = "<!-- /results -->";
    private static final String CHART = "performance.svg";
    private static final String HEADER = """
            | Scenario | Work | SLEEP | Beside | Ratio | Target | |
            |---|---|--:|--:|--:|---|---|
            """;

    private final Path directory;
    private final Path log;

    public Results(Path directory) {
        this.directory = directory;
        this.log = directory.resolve("results.jsonl");
    }

    void append(Result result) {
        try {
            String line = JsonMapper.shared().writeValueAsString(result) + "\n";
            Files.writeString(log, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the table and the chart, with the scenarios in the given order. */
    public void render(List<String> scenarios) throws IOException {
        List<Result> latest = latest(scenarios);
        String rows = latest.stream().map(result -> result.markdown() + "\n").collect(Collectors.joining());
        Files.writeString(table(), "![How many times better than each peer](" + CHART + ")\n\n" + HEADER + rows);
        Files.writeString(directory.resolve(CHART), Chart.of(latest));
    }

    /** Puts the rendered table between the page's two markers, and the chart beside the page. */
    public void publish(Path page) throws IOException {
        String text = Files.readString(page);
        if (!text.contains(BEGIN) || !text.contains(END)) {
            throw new IllegalStateException(page + " needs the lines " + BEGIN.strip() + " and " + END);
        }
        String before = text.substring(0, text.indexOf(BEGIN) + BEGIN.length());
        Files.writeString(page, before + Files.readString(table()) + "\n" + text.substring(text.indexOf(END)));
        Files.writeString(page.resolveSibling(CHART), Files.readString(directory.resolve(CHART)));
    }

    public Path table() {
        return directory.resolve("results.md");
    }

    private List<Result> latest(List<String> scenarios) throws IOException {
        List<Result> all = Files.readAllLines(log).stream()
                .map(line -> JsonMapper.shared().readValue(line, Result.class))
                .toList();
        Map<String, String> lastRuns = new HashMap<>();
        all.forEach(result -> lastRuns.put(result.scenario(), result.run()));
        return all.stream()
                .filter(result -> result.run().equals(lastRuns.get(result.scenario())))
                .sorted(Comparator.comparingInt(result -> scenarios.indexOf(result.scenario())))
                .toList();
    }
}
