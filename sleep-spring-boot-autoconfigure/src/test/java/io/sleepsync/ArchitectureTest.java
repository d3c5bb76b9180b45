package io.sleepsync;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String ROOT = "io.sleepsync";

    /** What each package may import, apart from the root. */
    private static final Map<String, List<String>> ALLOWED = Map.of(
            "store", List.of(),
            "wire", List.of(),
            "capture", List.of("store"),
            "publish", List.of("store"),
            "follow", List.of("store", "wire"),
            "jpa", List.of("store", "capture", "publish", "follow"),
            "web", List.of("store", "wire", "follow"),
            "sparql", List.of("store"));

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT);

    @Test
    void importsGoOneWay() {
        ALLOWED.forEach((name, allowed) -> {
            List<String> forbidden = new ArrayList<>(ALLOWED.keySet());
            forbidden.add("autoconfigure");
            forbidden.remove(name);
            forbidden.removeAll(allowed);
            noClasses()
                    .that()
                    .resideInAPackage(ROOT + "." + name)
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(
                            forbidden.stream().map(other -> ROOT + "." + other).toArray(String[]::new))
                    .check(CLASSES);
        });
    }

    @Test
    void optionalLibrariesStayInTheirPackages() {
        Map.of("org.hibernate..", "jpa", "org.springframework.web.servlet..", "web", "org.apache.jena..", "sparql")
                .forEach((library, home) -> noClasses()
                        .that()
                        .resideOutsideOfPackages(ROOT + "." + home, ROOT + ".autoconfigure")
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(library)
                        .check(CLASSES));
    }

    @Test
    void theApiShowsNoInternalType() {
        assertThat(CLASSES.stream()
                        .filter(type -> type.getPackageName().equals(ROOT)
                                && type.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                        .map(JavaClass::getPackageName))
                .isNotEmpty()
                .noneMatch(name -> name.startsWith(ROOT + "."));
    }
}
