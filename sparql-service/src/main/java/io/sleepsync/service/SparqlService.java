package io.sleepsync.service;

import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.SetupException;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** An app with no entities and no routes of its own: all that it does comes from the starter. */
@SpringBootApplication(proxyBeanMethods = false)
public class SparqlService {

    public static void main(String[] arguments) {
        SpringApplication.run(SparqlService.class, arguments);
    }

    @Bean
    InitializingBean requireStore(FeedCatalog feeds) {
        return () -> {
            if (feeds.byPath("/sparql").isEmpty()) {
                throw new SetupException(
                        "No SPARQL endpoint is given.",
                        "Start with --sleep.sparql.query-url=URL, or set CONFIGFILE to a properties file with a queryURL.");
            }
        };
    }
}
