package org.shardscope.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** Each uses only those before it. */
    private static final List<String> ENGINE_PACKAGES = List.of(
            "value",
            "sql",
            "catalog",
            "plan",
            "wire",
            "inspect",
            "binlog",
            "service",
            "tablet",
            "columnar",
            "exec",
            "gateway",
            "control");

    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("org.shardscope");

    private static String[] engine(List<String> names) {
        return names.stream()
                .map(name -> "org.shardscope.engine." + name + "..")
                .toArray(String[]::new);
    }

    @Test
    void enginePackagesKeepTheirOrder() {
        classes()
                .that()
                .resideInAPackage("org.shardscope.engine..")
                .should()
                .resideInAnyPackage(engine(ENGINE_PACKAGES))
                .check(CODE);
        for (int next = 1; next < ENGINE_PACKAGES.size(); next++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(engine(ENGINE_PACKAGES.subList(0, next)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(engine(List.of(ENGINE_PACKAGES.get(next))))
                    .check(CODE);
        }
    }

    @Test
    void planningDoesNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage(engine(List.of("value", "sql", "plan")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "java.nio.file..", "java.sql..")
                .check(CODE);
    }

    @Test
    void collationsNeedOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("org.shardscope.collations..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("org.shardscope.collations..", "java..", "org.jspecify..")
                .check(CODE);
    }

    @Test
    void theClientKnowsNoEngineAndNeitherKnowsTheApp() {
        noClasses()
                .that()
                .resideInAPackage("org.shardscope.client..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.shardscope.engine..", "org.shardscope.app..")
                .check(CODE);
        noClasses()
                .that()
                .resideInAPackage("org.shardscope.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.shardscope.app..")
                .check(CODE);
    }

    @Test
    void onlyTheAppUsesJavaFx() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.shardscope.app..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("javafx..")
                .check(CODE);
    }

    @Test
    void recordingNeedsNoJavaFx() {
        noClasses()
                .that()
                .resideInAnyPackage(Stream.of("series", "sampling", "changes", "alerts", "history", "recorder")
                        .map(name -> "org.shardscope.app.monitor." + name)
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("javafx..")
                .check(CODE);
    }

    @Test
    void theAppReachesARunningClusterOnlyThroughTheClient() {
        noClasses()
                .that()
                .resideInAPackage("org.shardscope.app..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(engine(List.of("wire", "exec", "gateway")))
                .check(CODE);
        noClasses()
                .that()
                .resideInAnyPackage(
                        "org.shardscope.app.monitor..",
                        "org.shardscope.app.throttle..",
                        "org.shardscope.app.workbench..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(engine(List.of("tablet", "control")))
                .allowEmptyShould(true)
                .check(CODE);
    }

    @Test
    void theAppsPackagesFormNoCycle() {
        slices().matching("org.shardscope.app.(*)..").should().beFreeOfCycles().check(CODE);
    }
}
