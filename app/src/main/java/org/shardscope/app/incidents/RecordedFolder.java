package org.shardscope.app.incidents;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.app.incidents.history.IncidentHistory;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.series.Interval;

/** A folder's recording, opened for reading. It may still be written, and then its events are those up to the opening. */
public record RecordedFolder(History monitor, IncidentHistory incidents) implements AutoCloseable {
    /** Blocks. */
    public static RecordedFolder open(Path folder) throws IOException, InterruptedException {
        if (!Files.exists(folder.resolve(History.FILE))) {
            throw new IOException("There is no recording in %s: it has no %s.".formatted(folder, History.FILE));
        }
        RecordedFolder opened = new RecordedFolder(new History(folder), new IncidentHistory(folder));
        var _ = opened.monitor.extent();
        Optional<String> problem = opened.monitor.problem();
        if (problem.isPresent()) {
            opened.close();
            throw new IOException(problem.get());
        }
        return opened;
    }

    /** From the first recorded time to the last. Blocks. */
    public Optional<Interval> extent() throws IOException, InterruptedException {
        return Stream.of(monitor.extent(), incidents.extent())
                .flatMap(Optional::stream)
                .reduce((first, second) ->
                        new Interval(Math.min(first.start(), second.start()), Math.max(first.end(), second.end())));
    }

    @Override
    public void close() {
        monitor.close();
        incidents.close();
    }
}
