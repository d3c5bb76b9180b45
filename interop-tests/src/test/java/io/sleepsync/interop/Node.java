package io.sleepsync.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sleepsync.testing.Daemon;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A script of {@code src/test/js}, whose functions a test calls. */
final class Node implements AutoCloseable {

    private final Process process;
    private final PrintWriter calls;
    private final Iterator<String> answers;
    private final Path log;

    Node(String script) throws IOException {
        Path directory = Daemon.directory(script);
        log = directory.resolve("errors.log");
        process = new ProcessBuilder(
                        "node", Path.of("src/test/js", script).toAbsolutePath().toString())
                .directory(directory.toFile())
                .redirectError(log.toFile())
                .start();
        calls = new PrintWriter(process.outputWriter(UTF_8), true);
        answers = process.inputReader(UTF_8).lines().iterator();
    }

    JsonNode call(Object... functionAndArguments) {
        calls.println(JsonMapper.shared().writeValueAsString(functionAndArguments));
        JsonNode answer = CompletableFuture.supplyAsync(this::nextAnswer)
                .orTimeout(90, TimeUnit.SECONDS)
                .join();
        if (answer.has("error")) {
            throw new IllegalStateException(answer.get("error").asString());
        }
        return answer.get("result");
    }

    private JsonNode nextAnswer() {
        if (!answers.hasNext()) {
            throw new IllegalStateException("The script ended; see " + log + ". Has `npm install` run in src/test/js?");
        }
        return JsonMapper.shared().readTree(answers.next());
    }

    @Override
    public void close() {
        process.destroy();
    }
}
