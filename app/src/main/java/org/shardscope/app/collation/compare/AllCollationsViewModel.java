package org.shardscope.app.collation.compare;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;

/** The Compare tab's pair under every collation of its server, grouped by outcome and filtered. */
public final class AllCollationsViewModel {
    /** One filter: what can be chosen, and what is. */
    record Filter(Facet facet, ObservableList<String> choices, StringProperty chosen) {
        private boolean accepts(Judged judged) {
            String choice = chosen.get();
            return choice == null || choice.equals(facet.any()) || choice.equals(judged.facets.get(facet));
        }
    }

    private record Judged(Collation collation, CollationVerdict outcome, Map<Facet, String> facets) {}

    private final StringCompareViewModel comparison;
    private final BackgroundTask task;

    private final BooleanProperty active = new SimpleBooleanProperty();
    private final StringProperty search = new SimpleStringProperty("");
    private final ReadOnlyStringWrapper status = new ReadOnlyStringWrapper("");
    private final Map<Facet, Filter> filters = new EnumMap<>(Facet.class);
    private final Map<CollationVerdict, ObservableList<Collation>> groups = new EnumMap<>(CollationVerdict.class);
    private List<Judged> judged = List.of();

    public AllCollationsViewModel(StringCompareViewModel comparison, Tasks tasks) {
        this.comparison = comparison;
        task = tasks.newTask();
        for (Facet facet : Facet.values()) {
            Filter filter = new Filter(
                    facet, FXCollections.observableArrayList(facet.any()), new SimpleStringProperty(facet.any()));
            filter.chosen.addListener((_, _, _) -> regroup());
            filters.put(facet, filter);
        }
        search.addListener((_, _, _) -> regroup());
        active.addListener((_, _, _) -> judge());
        comparison.leftProperty().addListener((_, _, _) -> judge());
        comparison.rightProperty().addListener((_, _, _) -> judge());
        comparison.collationProperty().map(Collation::serverKind).addListener((_, _, _) -> judge());
    }

    /** Nothing is computed while this is false, since the first time loads every collation's table. */
    public BooleanProperty activeProperty() {
        return active;
    }

    StringCompareViewModel comparison() {
        return comparison;
    }

    StringProperty searchProperty() {
        return search;
    }

    ReadOnlyStringProperty statusProperty() {
        return status.getReadOnlyProperty();
    }

    Filter filter(Facet facet) {
        return Objects.requireNonNull(filters.get(facet));
    }

    ObservableList<Collation> group(CollationVerdict outcome) {
        return groups.computeIfAbsent(outcome, _ -> FXCollections.observableArrayList());
    }

    private void judge() {

        task.cancel();
        if (!active.get()) {
            return;
        }
        ServerKind kind = comparison.collationProperty().get().serverKind();
        String left = comparison.leftProperty().get();
        String right = comparison.rightProperty().get();
        showNone("Comparing…");
        task.run(() -> judgeAll(kind, Pair.parse(left, right)), this::show, failure -> showNone(Words.reason(failure)));
    }

    private static List<Judged> judgeAll(ServerKind kind, Pair pair) throws InterruptedException {
        List<Judged> all = new ArrayList<>();
        for (Collation collation : Collations.of(kind).all()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            Map<Facet, String> facets = new EnumMap<>(Facet.class);
            for (Facet facet : Facet.values()) {
                facet.of(collation).ifPresent(value -> facets.put(facet, value));
            }
            all.add(new Judged(collation, CollationVerdict.of(collation, pair), facets));
        }
        all.sort((a, b) -> CollationNames.BY_USE.compare(a.collation, b.collation));
        return all;
    }

    private void showNone(String why) {
        judged = List.of();
        regroup();
        status.set(why);
    }

    private void show(List<Judged> all) {
        for (Filter filter : filters.values()) {
            Stream<String> values = all.stream()
                    .flatMap(each -> Optional.ofNullable(each.facets.get(filter.facet)).stream())
                    .distinct()
                    .sorted();
            List<String> choices =
                    Stream.concat(Stream.of(filter.facet.any()), values).toList();
            if (!choices.equals(filter.choices)) {
                String chosen = Objects.requireNonNullElse(filter.chosen.get(), "");
                filter.choices.setAll(choices);
                filter.chosen.set(choices.contains(chosen) ? chosen : filter.facet.any());
            }
        }
        judged = all;
        regroup();
    }

    private void regroup() {
        List<Judged> shown = judged.stream()
                .filter(each -> filters.values().stream().allMatch(filter -> filter.accepts(each))
                        && CollationNames.matches(each.collation, search.get()))
                .toList();
        for (CollationVerdict outcome : CollationVerdict.values()) {
            group(outcome)
                    .setAll(shown.stream()
                            .filter(each -> each.outcome == outcome)
                            .map(Judged::collation)
                            .toList());
        }
        if (!judged.isEmpty()) {
            status.set((shown.size() < judged.size() ? Words.number(shown.size(), 0) + " of " : "")
                    + Words.count(judged.size(), "collation") + ". Click one to see why.");
        }
    }
}
