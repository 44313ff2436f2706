package org.shardscope.app.actions;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javafx.collections.FXCollections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ConnectionIdentity;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.testing.ScriptedDialogs;
import org.shardscope.app.testing.Visits;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Tone;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.client.topology.Topology;

class ActionsTest {
    private final ScriptedDialogs dialogs = new ScriptedDialogs();
    private final List<Outcome> outcomes = new ArrayList<>();
    private final AtomicInteger runs = new AtomicInteger();
    private final Action drop = new Action(
            "Drop keyspace shop", "Its rows go.", "Drop", Action.doing(runs::incrementAndGet, "It is gone."));

    @TempDir
    private Path folder;

    /** Its client never connects. */
    private ClusterConnection connection(boolean production) {
        return new ClusterConnection(
                new ConnectionIdentity("orders", "Orders", production, folder),
                new ClusterClient(ClusterAddress.vitess(new Endpoint("127.0.0.1", 1, "root", "secret"))),
                new ClusterConnection.Survey(new Topology(List.of()), Map.of()),
                Optional.empty());
    }

    private Actions actions(ClusterConnection connection) {
        return new Actions(new ScreenContext(
                connection,
                Tasks.inline(),
                dialogs,
                new Visits(),
                FXCollections.observableArrayList(),
                new Lifetime()));
    }

    private AuditLog log() {
        return new AuditLog(folder, "Orders");
    }

    @Test
    void aDeclinedActionNeitherRunsNorIsLogged() throws IOException {
        actions(connection(false)).perform(drop, outcomes::add);
        assertThat(dialogs.questions()).singleElement().satisfies(question -> {
            assertThat(question.detail()).contains("Its rows go.", "Orders");
            assertThat(question.typedName()).isEmpty();
        });
        assertThat(runs).hasValue(0);
        assertThat(log().read().entries()).isEmpty();
    }

    @Test
    void aSuccessIsNewsForAMinuteAndAFailureStays() {
        Activity started = new Activity(drop.thatOnlyStarts(), Optional.empty());
        assertThat(started.staleAfter(Duration.ofHours(1))).isFalse();
        started.end(new Outcome(Outcome.Kind.DONE, ""));
        assertThat(started.status().text()).isEqualTo("Started");
        assertThat(started.staleAfter(Duration.ofSeconds(40))).isFalse();
        assertThat(started.staleAfter(Duration.ofSeconds(40))).isTrue();

        Activity failed = new Activity(drop.thatOnlyStarts(), Optional.empty());
        failed.end(new Outcome(Outcome.Kind.FAILED, ""));
        assertThat(failed.status()).isEqualTo(new Status("Failed", Tone.DANGER));
        assertThat(failed.staleAfter(Duration.ofHours(1))).isFalse();
    }

    @Test
    void productionRefusesUntilChangesAreAllowedAndThenWantsItsName() throws IOException {
        ClusterConnection connection = connection(true);
        dialogs.answer(true);
        actions(connection).performHarmless(drop, outcomes::add);
        assertThat(dialogs.questions()).isEmpty();
        assertThat(runs).hasValue(0);

        connection.setReadOnly(false);
        actions(connection).performHarmless(drop, outcomes::add);
        assertThat(dialogs.questions().getFirst().typedName()).contains("Orders");
        assertThat(runs).hasValue(1);
        assertThat(log().read().entries())
                .extracting(entry -> entry.outcome().orElseThrow().kind())
                .containsExactly(Outcome.Kind.DONE, Outcome.Kind.REFUSED);
        assertThat(Files.readString(log().file())).contains("127.0.0.1:1").doesNotContain("secret");
    }

    @Test
    void theEntryIsWrittenBeforeTheWorkAndTheFailureAfterIt() throws IOException {
        List<AuditEntry> meanwhile = new ArrayList<>();
        log().run(
                        new Action("Reparent", "Two\nlines", "Go", _ -> {
                            meanwhile.addAll(log().read().entries());
                            throw new ClusterException("No replica.");
                        }),
                        _ -> {});
        assertThat(meanwhile).singleElement().satisfies(entry -> {
            assertThat(entry.consequence()).isEqualTo("Two\nlines");
            assertThat(entry.outcome()).isEmpty();
        });
        assertThat(log().read().entries().getFirst().outcome())
                .contains(new Outcome(Outcome.Kind.FAILED, "No replica."));
    }

    @Test
    void theLogGetsNoValueThatAnErrorQuotesAndNoPassword() throws IOException {
        String error =
                "Duplicate entry 'ann@example.com' for key 'mail' (errno 1062): Sql: \"update t set pin = 4711\"";
        Action action = new Action("Complete", "", "Go", _ -> {
                    throw new ClusterException(error);
                })
                .withDetails("CREATE TABLE t (n INT) CONNECTION='mysql://app:hunter2@db/shop/t'");
        assertThat(log().run(action, _ -> {}).message()).contains(error);
        assertThat(log().file())
                .content()
                .contains("for key 'mail' (errno 1062)", "CREATE TABLE t")
                .doesNotContain("ann@", "pin = ", "hunter2");
    }

    @Test
    void aNewerLogIsLeftAloneAndNothingRuns() throws IOException {
        Files.writeString(log().file(), "{\"version\":2}\n");
        Outcome outcome = log().run(drop, _ -> {});
        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.REFUSED);
        assertThat(outcome.message()).contains("newer Shardscope");
        assertThat(runs).hasValue(0);
        assertThat(log().file()).hasContent("{\"version\":2}");
    }

    @Test
    void aLineCutShortCostsOnlyItself() throws IOException {
        log().run(drop, _ -> {});
        String whole = Files.readString(log().file());
        Files.writeString(log().file(), whole.substring(0, whole.length() - 9));
        log().run(drop, _ -> {});
        AuditLog.Contents contents = log().read();
        assertThat(contents.damagedLines()).isEqualTo(1);
        assertThat(contents.entries())
                .extracting(entry -> entry.outcome().isPresent())
                .containsExactly(true, false);
    }

    @Test
    void actionsAtOnceAreAllLogged() throws IOException {
        IntStream.range(0, 16).parallel().forEach(_ -> log().run(drop, _ -> {}));
        assertThat(log().read().entries())
                .hasSize(16)
                .allMatch(entry -> entry.outcome().isPresent());
    }
}
