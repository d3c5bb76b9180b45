package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.ChangeFeed;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Runs in a JVM of its own: saves a dog, and prints its feed as Java and, with a web server, as HTTP shows it. */
@EnableAutoConfiguration
class BareApp {

    @Bean
    PersistenceManagedTypes entities() {
        return PersistenceManagedTypes.of(Dog.class.getName());
    }

    public static void main(String[] arguments) throws IOException {
        try (var context = SpringApplication.run(BareApp.class, arguments)) {
            context.getBean(EntityManagerFactory.class)
                    .runInTransaction(entities -> entities.persist(new Dog(1, "Rex")));
            ChangeFeed<?> dogs = context.getBean("dogChangeFeed", ChangeFeed.class);
            eventually(() -> assertThat(dogs.read("0", 10).changes()).isNotEmpty());
            System.out.println(
                    "In Java: " + dogs.read("0", 10, Dog.class).changes().get(0).doc().name);

            String port = context.getEnvironment().getProperty("local.server.port");
            if (port != null) {
                URI feed = URI.create("http://127.0.0.1:" + port + "/dogs/_changes?include_data=true");
                try (var body = feed.toURL().openStream()) {
                    System.out.println("Over HTTP: " + new String(body.readAllBytes(), StandardCharsets.UTF_8));
                }
            }
        }
    }
}
