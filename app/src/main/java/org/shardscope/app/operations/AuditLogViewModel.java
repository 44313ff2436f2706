package org.shardscope.app.operations;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.shardscope.app.actions.AuditEntry;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.Words;

/** The entries of the connection's audit log that match a search. */
final class AuditLogViewModel {
    private final AuditLog log;
    private final Polled<AuditLog.Contents> contents;
    private final StringProperty search = new SimpleStringProperty("");

    AuditLogViewModel(AdminWorkspace workspace) {
        log = AuditLog.of(workspace.context().connection());
        contents = new Polled<>(workspace.tasks());
        contents.readFrom(log::read);
    }

    Path file() {
        return log.file();
    }

    Polled<AuditLog.Contents> contents() {
        return contents;
    }

    StringProperty searchProperty() {
        return search;
    }

    List<AuditEntry> matching() {
        String wanted = search.get().strip().toLowerCase(Locale.ROOT);
        return contents.value().stream()
                .flatMap(read -> read.entries().stream())
                .filter(entry -> wanted.isEmpty()
                        || describe(entry).toLowerCase(Locale.ROOT).contains(wanted))
                .toList();
    }

    ObservableValue<String> damage() {
        return contents.text(read -> read.damagedLines() == 0
                ? ""
                : Words.count(read.damagedLines(), "line") + " of the log could not be read.");
    }

    static String describe(AuditEntry entry) {
        return entry.title() + ", on " + entry.cluster() + "\n"
                + entry.consequence().replace("\n\n", "\n") + "\n"
                + entry.outcome()
                        .map(outcome -> outcome.kind().label() + ": " + outcome.message())
                        .orElse("It is still running, or Shardscope was closed before it ended.");
    }
}
