package org.shardscope.app.collation.compare;

import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.collation.text.Reasons;
import org.shardscope.app.collation.text.Repertoire;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Comparison;
import org.shardscope.collations.ServerKind;

/** Two typed strings and a collation, compared anew on every change. */
public final class StringCompareViewModel {
    sealed interface State {}

    record Loading() implements State {}

    record Invalid(String problem) implements State {}

    record Compared(
            Collation collation,
            Comparison comparison,
            String reason,
            Optional<String> warning,
            Strip left,
            Strip right)
            implements State {}

    private final StringProperty left = new SimpleStringProperty("");
    private final StringProperty right = new SimpleStringProperty("");
    private final ObjectProperty<Collation> collation;
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(new Loading());
    private final ObjectProperty<ServerKind> server;
    private final BackgroundTask task;

    public StringCompareViewModel(ObjectProperty<ServerKind> server, Tasks tasks) {
        this.server = server;
        task = tasks.newTask();
        collation = new SimpleObjectProperty<>(CollationNames.usual(server.getValue()));
        show(ExamplePair.ALL.getFirst());
        server.addListener((_, _, kind) -> collation.set(CollationNames.counterpart(collation.get(), kind)));
        left.addListener((_, _, _) -> compare());
        right.addListener((_, _, _) -> compare());
        collation.subscribe(_ -> compare());
    }

    StringProperty leftProperty() {
        return left;
    }

    StringProperty rightProperty() {
        return right;
    }

    ObjectProperty<Collation> collationProperty() {
        return collation;
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    void show(ExamplePair example) {
        left.set(example.left());
        right.set(example.right());
        collation.set(example.collation(collation.get().serverKind()));
    }

    void switchServer(ServerKind kind) {
        server.set(kind);
    }

    void swap() {
        String wasLeft = left.get();
        left.set(right.get());
        right.set(wasLeft);
    }

    private void compare() {
        String typedLeft = left.get();
        String typedRight = right.get();
        Collation chosen = collation.get();
        task.run(
                () -> compared(chosen, Pair.parse(typedLeft, typedRight)),
                state::set,
                failure -> state.set(new Invalid(Words.reason(failure))));
    }

    private static Compared compared(Collation collation, Pair pair) {
        Comparison comparison = collation.explain(pair.left(), pair.right());
        return new Compared(
                collation,
                comparison,
                Reasons.sentence(collation, comparison),
                Repertoire.warning(collation.characterSet(), pair.left() + pair.right()),
                Strip.of(collation, comparison, true),
                Strip.of(collation, comparison, false));
    }
}
