package org.shardscope.app.collation.sort;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.collations.Collation;
import org.shardscope.collations.ServerKind;

/** A list of lines, sorted under up to three collations. */
public final class SortLabViewModel {
    static final int MOST_LINES = 20_000;

    private static final String SAMPLE = """
            Zoë
            cukor
            Masse
            zoe
            Öl
            csak
            Maße
            resume
            Ost
            Résumé
            Mase
            dal
            Zoe
            """;

    record Lane(ObjectProperty<Collation> collation, ObjectProperty<Ranking> ranking) {}

    private final StringProperty text = new SimpleStringProperty(SAMPLE);
    private final BooleanProperty escapes = new SimpleBooleanProperty();
    private final BooleanProperty thirdLane = new SimpleBooleanProperty(true);
    private final IntegerProperty markedLine = new SimpleIntegerProperty(-1);
    private final ReadOnlyStringWrapper problem = new ReadOnlyStringWrapper("");
    private final List<Lane> lanes;
    private final BackgroundTask task;

    public SortLabViewModel(ObservableValue<ServerKind> server, Tasks tasks) {
        task = tasks.newTask();
        lanes = Stream.of("utf8mb4_general_ci", "utf8mb4_0900_ai_ci", "utf8mb4_hu_0900_ai_ci")
                .map(name ->
                        CollationNames.counterpart(CollationNames.require(ServerKind.MYSQL, name), server.getValue()))
                .map(collation ->
                        new Lane(new SimpleObjectProperty<>(collation), new SimpleObjectProperty<>(Ranking.EMPTY)))
                .toList();
        for (Lane lane : lanes) {
            server.addListener(
                    (_, _, kind) -> lane.collation.set(CollationNames.counterpart(lane.collation.get(), kind)));
            lane.collation.addListener((_, _, _) -> sort());
        }
        escapes.addListener((_, _, _) -> sort());
        text.subscribe(_ -> {
            markedLine.set(-1);
            sort();
        });
    }

    StringProperty textProperty() {
        return text;
    }

    /** Off at first, so that a pasted list keeps its backslashes. */
    BooleanProperty escapesProperty() {
        return escapes;
    }

    BooleanProperty thirdLaneProperty() {
        return thirdLane;
    }

    /** The line that every lane highlights, or -1. */
    IntegerProperty markedLineProperty() {
        return markedLine;
    }

    /** Why the list cannot be read; empty if it can. */
    ReadOnlyStringProperty problemProperty() {
        return problem.getReadOnlyProperty();
    }

    List<Lane> lanes() {
        return lanes;
    }

    private void sort() {
        String typed = text.get();
        boolean readEscapes = escapes.get();
        List<Collation> collations =
                lanes.stream().map(lane -> lane.collation.get()).toList();
        task.run(
                () -> {
                    List<String> lines = lines(typed, readEscapes);
                    return collations.stream()
                            .map(collation -> Ranking.of(lines, collation))
                            .toList();
                },
                rankings -> {
                    problem.set("");
                    for (int i = 0; i < lanes.size(); i++) {
                        lanes.get(i).ranking.set(rankings.get(i));
                    }
                },
                failure -> {
                    problem.set(Words.reason(failure));
                    lanes.forEach(lane -> lane.ranking.set(Ranking.EMPTY));
                });
    }

    private static List<String> lines(String typed, boolean escapes) {
        List<String> lines = new ArrayList<>();
        typed.replaceFirst("^\uFEFF", "").lines().forEach(line -> {
            if (lines.size() == MOST_LINES) {
                throw new IllegalArgumentException("The list has more than " + Words.count(MOST_LINES, "line")
                        + ". The command 'shardscope collate sort' takes longer ones.");
            }
            try {
                lines.add(escapes ? Escapes.parse(line) : line);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("In line " + (lines.size() + 1) + ", " + e.getMessage(), e);
            }
        });
        return lines;
    }
}
