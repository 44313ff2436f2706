package org.shardscope.app.collation.migration.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.collation.migration.view.MigrationViewModel.Done;
import org.shardscope.app.collation.migration.view.MigrationViewModel.Failed;
import org.shardscope.app.collation.migration.view.MigrationViewModel.Phase;
import org.shardscope.app.collation.migration.view.MigrationViewModel.Running;
import org.shardscope.app.collation.migration.view.MigrationViewModel.State;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.ui.Tasks;
import org.shardscope.client.sql.SqlFailure;

class MigrationViewModelTest {
    private static ScratchServer server;

    private final Queue<Runnable> foreground = new ArrayDeque<>();
    private final MigrationViewModel model =
            new MigrationViewModel(server, ScratchServer.DATABASE, new Tasks(Runnable::run, foreground::add));

    @BeforeAll
    static void start(@TempDir Path folder) throws SqlFailure {
        server = new ScratchServer(folder);
        server.run(
                "CREATE TABLE word (text VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY)",
                "INSERT INTO word VALUES ('Maße'), ('Masse')");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private State settle() {
        while (!foreground.isEmpty()) {
            foreground.remove().run();
        }
        return model.stateProperty().get();
    }

    @Test
    void findingsShowUntilTheQuestionChanges() {
        model.readTables();
        settle();
        assertThat(model.tables()).containsExactly(MigrationViewModel.ALL_TABLES, "word");
        assertThat(model.targetProperty().get().serverKind()).isEqualTo(server.kind());

        model.start();
        assertThat(model.stateProperty().get()).isInstanceOf(Running.class);
        assertThat(((Done) settle()).findings().collisionCount()).isEqualTo(1);
        model.readTables();
        assertThat(settle()).isInstanceOf(Done.class);

        model.targetProperty().set(CollationNames.require(server.kind(), "utf8mb4_bin"));
        assertThat(settle()).isEqualTo(Phase.READY);
    }

    @Test
    void nothingFromACancelledCheckArrivesLater() {
        model.start();
        model.cancel();

        assertThat(settle()).isEqualTo(Phase.CANCELLED);
    }

    @Test
    void aFailureNamesItsCause() {
        model.databaseProperty().set("gone");

        assertThat(((Failed) settle()).reason()).contains("Unknown database 'gone'");
    }
}
