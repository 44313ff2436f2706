package org.shardscope.app;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Drills;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.control.StartProgress;
import org.shardscope.engine.control.topology.Learners;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.Seed;
import org.shardscope.engine.control.topology.SeedSource;
import org.shardscope.engine.service.Build;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.KeyspaceCheckPage;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.service.StatusServer;
import org.shardscope.engine.tablet.replicaset.PromotionLoss;
import org.shardscope.engine.tablet.server.ServerBinary;
import org.shardscope.engine.tablet.server.TemporaryServer;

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
    void logicThatCommandsShareNeedsNoJavaFx() {
        noClasses()
                .that()
                .resideInAnyPackage(Stream.of(
                                "monitor.series",
                                "monitor.sampling",
                                "monitor.changes",
                                "monitor.alerts",
                                "monitor.history",
                                "monitor.recorder",
                                "advise",
                                "advise.routing",
                                "advise.search",
                                "advise.workload",
                                "balance.scheduler",
                                "catalog",
                                "check",
                                "collation.audit",
                                "collation.migration",
                                "collation.server",
                                "health",
                                "health.check",
                                "health.quick",
                                "health.data",
                                "rehearse",
                                "sqltext")
                        .map(name -> "org.shardscope.app." + name)
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("javafx..")
                .check(CODE);
    }

    @Test
    void theAppTakesFromTheEngineOnlyWhatVitessHasNoCallFor() {
        DescribedPredicate<JavaClass> offline =
                resideInAnyPackage(engine(List.of("value", "sql", "catalog", "plan", "control.dump")));
        noClasses()
                .that()
                .resideInAPackage("org.shardscope.app..")
                .should()
                .dependOnClassesThat(resideInAPackage("org.shardscope.engine..")
                        .and(not(offline))
                        .and(not(belongToAnyOf(
                                LocalCluster.class,
                                ClusterOptions.class,
                                Seed.class,
                                SeedSource.class,
                                Endpoints.class,
                                Drills.class,
                                Learners.class,
                                LocalTopology.class,
                                StartProgress.class,
                                PromotionLoss.class,
                                ServerBinary.class,
                                TemporaryServer.class,
                                Build.class,
                                EngineException.class,
                                Loopback.class,
                                StatusServer.class,
                                KeyspaceCheckPage.class))))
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
                .check(CODE);
    }

    @Test
    void packagesFormNoCycleAtAnyDepth() {
        for (String depth : List.of("(**)", "(*).(*)..", "(*).(*).(*)..")) {
            slices().matching("org.shardscope." + depth)
                    .should()
                    .beFreeOfCycles()
                    // Library users catch it by its name in the client's root. It depends on nothing.
                    .ignoreDependency(alwaysTrue(), equivalentTo(ClusterException.class))
                    .check(CODE);
        }
    }

    @Test
    void noPackageButTheParsersHasOver35Classes() {
        Map<String, Long> sizes = CODE.stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
        sizes.remove("org.shardscope.engine.sql");
        assertThat(Maps.filterValues(sizes, size -> size > 35)).isEmpty();
    }
}
