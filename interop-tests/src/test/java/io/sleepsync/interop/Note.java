package io.sleepsync.interop;

import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

/** What the sample app lacks: assigned ids, a partition and a login. */
@Entity
@Syncable(path = "/users/{owner}/notes", access = "#owner == authentication.name", document = Note.class)
public class Note {

    @Id
    public String id;

    public String owner;
    public String name;

    static TestApp.Builder app(Db.Instance database) {
        return TestApp.on(database)
                .with(Note.class, Login.class, TomcatServletWebServerFactory.class)
                .features(TestApp.Feature.SECURITY);
    }

    static void save(TestApp app, String owner, String id, String name) {
        Note note = new Note();
        note.id = id;
        note.owner = owner;
        note.name = name;
        app.tx(entities -> entities.merge(note));
    }

    static void delete(TestApp app, String id) {
        app.tx(entities -> entities.remove(entities.find(Note.class, id)));
    }

    /** The replication source of an owner's notes, with a user's credentials. */
    static String source(TestApp app, String owner, String user) {
        return app.url("/users/" + owner + "/notes/_sync/db").replace("://", "://" + user + ":secret@");
    }

    /** HTTP Basic for everything, with Spring Security's CSRF protection left on. */
    static class Login {

        @Bean
        SecurityFilterChain chain(HttpSecurity http) {
            return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        UserDetailsService anyUser() {
            return name -> User.withUsername(name).password("{noop}secret").build();
        }
    }
}
