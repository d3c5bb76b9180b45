package io.sleepsync.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.testing.Db;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Optional dependencies are really optional: these apps run without their jars. */
class AbsentLibrariesTest {

    /** Parts of the names of jars. */
    private static final String EXTRAS = "security|actuator|health|micrometer-(core|jakarta)|boot-micrometer|springdoc"
            + "|swagger|jena|jetty|data-rest|hateoas|liquibase|boot-flyway|envers|jcache|hsqldb|validat";

    private static final String WEB = "spring-web|webmvc|tomcat|servlet|web-server|http-converter|boot-jackson";

    @TempDir
    Path directory;

    @Test
    void noWebStackAndNoH2() throws Exception {
        String output = run(Db.POSTGRES.create(), EXTRAS + "|" + WEB + "|^h2-");
        assertThat(output).contains("In Java: Rex").doesNotContain("Over HTTP");
    }

    @Test
    void noSpringSecurityAndNoPostgresDriver() throws Exception {
        String output = run(Db.H2.create(), EXTRAS + "|^postgresql-");
        assertThat(output).contains("In Java: Rex", "\"data\":{\"id\":1,\"name\":\"Rex\"}");
    }

    private String run(Db.Instance database, String absent) throws Exception {
        Pattern jar = Pattern.compile("(" + absent + ").*\\.jar$");
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !jar.matcher(new File(entry).getName()).find())
                .collect(Collectors.joining(File.pathSeparator));
        assertThat(classPath).doesNotContain("spring-security");
        Path log = directory.resolve("output.log");
        Process app = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        classPath,
                        BareApp.class.getName(),
                        "--spring.datasource.url=" + database.url(),
                        "--spring.datasource.username=" + database.user(),
                        "--spring.jpa.hibernate.ddl-auto=update",
                        "--server.address=127.0.0.1",
                        "--server.port=0")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(app.waitFor(2, TimeUnit.MINUTES))
                    .as(Files.readString(log))
                    .isTrue();
            assertThat(app.exitValue()).as(Files.readString(log)).isZero();
            return Files.readString(log);
        } finally {
            app.destroyForcibly();
        }
    }
}
