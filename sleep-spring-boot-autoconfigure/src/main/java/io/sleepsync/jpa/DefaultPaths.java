package io.sleepsync.jpa;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.atteo.evo.inflector.English;

/** The kebab-case plurals of an entity name, the usual one first. */
final class DefaultPaths {

    private DefaultPaths() {}

    static List<String> of(String entityName) {
        String kebab = entityName
                .replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", "-")
                .toLowerCase(Locale.ROOT);
        String head = "/" + kebab.substring(0, kebab.lastIndexOf('-') + 1);
        String word = kebab.substring(head.length() - 1);
        // The library's plural is Spring Data REST's.
        return Stream.of(usualPlural(word), English.plural(word), word + "s")
                .distinct()
                .map(plural -> head + plural)
                .toList();
    }

    /** The library would say "persons" and "memoes". */
    private static String usualPlural(String word) {
        if (word.equals("person")) {
            return "people";
        }
        return word.endsWith("o") && !word.matches(".*(hero|ato|echo|veto)") ? word + "s" : English.plural(word);
    }
}
