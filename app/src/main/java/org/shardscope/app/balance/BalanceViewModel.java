package org.shardscope.app.balance;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.balance.scheduler.Condition;
import org.shardscope.app.balance.scheduler.Proposer;
import org.shardscope.app.balance.scheduler.SplitProposal;
import org.shardscope.app.balance.scheduler.SplitRun;
import org.shardscope.app.balance.scheduler.Watcher;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Topology;

/** One keyspace's shards as last measured, and the proposal for the chosen one. */
final class BalanceViewModel {
    sealed interface State {}

    enum Phase implements State {
        NOTHING_CHOSEN
    }

    record Chosen(Condition condition) implements State {}

    record Sampling(Condition condition) implements State {}

    record Failed(Condition condition, String reason) implements State {}

    record Proposed(Condition condition, SplitProposal proposal) implements State {}

    private final ObservableList<String> keyspaces = FXCollections.observableArrayList();
    private final ObjectProperty<@Nullable String> keyspace = new SimpleObjectProperty<>();
    private final ReadOnlyObjectWrapper<List<Condition>> conditions = new ReadOnlyObjectWrapper<>(List.of());
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(Phase.NOTHING_CHOSEN);
    private final ReadOnlyStringWrapper chosenShard = new ReadOnlyStringWrapper("");
    private final ReadOnlyStringWrapper problem = new ReadOnlyStringWrapper("");
    private final ReadOnlyBooleanWrapper applying = new ReadOnlyBooleanWrapper();
    private final Set<String> alreadyRaised = new HashSet<>();
    private final ClusterConnection connection;
    private final Actions actions;
    private final BackgroundTask measuring;
    private final Watcher watcher;
    private final BackgroundTask sampling;

    BalanceViewModel(ScreenContext context, Actions actions) {
        connection = context.connection();
        this.actions = actions;
        watcher = new Watcher(connection);
        measuring = context.lifetime().task(context.tasks());
        sampling = context.lifetime().task(context.tasks());
        context.lifetime()
                .own(connection
                        .topology()
                        .subscribe(context.tasks().foreground(), snapshot -> offer(snapshot.topology())));
        offer(connection.topology().current());
        keyspace.set(connection
                .topology()
                .current()
                .mainKeyspace()
                .map(Keyspace::name)
                .orElse(null));
        keyspace.subscribe((_, _) -> {
            conditions.set(List.of());
            forgetChoice();
            measuring.cancel();
            measure();
        });
    }

    /** Does nothing while the last measurement is under way. */
    void measure() {
        if (!measuring.runningProperty().get()) {
            Optional<Keyspace> chosen = Optional.ofNullable(keyspace.get())
                    .flatMap(connection.topology().current()::keyspace);
            measuring.run(() -> read(chosen), this::show, failure -> {
                conditions.set(List.of());
                problem.set(Words.reason(failure));
            });
        }
    }

    private void offer(Topology topology) {
        List<String> names = topology.keyspaces().stream().map(Keyspace::name).toList();
        keyspaces.retainAll(names);
        names.stream().filter(name -> !keyspaces.contains(name)).forEach(keyspaces::add);
    }

    private List<Condition> read(Optional<Keyspace> chosen) throws ClusterException {
        connection.client().vtctld();
        return chosen.isEmpty() ? List.of() : Condition.of(watcher.measure(chosen.get()));
    }

    private void show(List<Condition> measured) {
        problem.set("");
        conditions.set(measured);
        Optional<Condition> chosen = condition(chosenShard.get());
        if (chosen.isEmpty()) {
            forgetChoice();
            Condition.worst(measured).ifPresent(this::raise);
        } else if (state.get() instanceof Chosen) {
            state.set(new Chosen(chosen.get()));
        }
    }

    /** Sampling reads rows, which on production waits for the user. */
    private void raise(Condition worst) {
        choose(worst.load().shard().name());
        if (alreadyRaised.add(worst.load().shard().id()) && !connection.production() && !applying.get()) {
            propose();
        }
    }

    private Optional<Condition> condition(String shard) {
        return conditions.get().stream()
                .filter(condition -> condition.load().shard().name().equals(shard))
                .findFirst();
    }

    void choose(String shard) {
        if (!shard.equals(chosenShard.get())) {
            sampling.cancel();
            chosenShard.set(shard);
            state.set(condition(shard).<State>map(Chosen::new).orElse(Phase.NOTHING_CHOSEN));
        }
    }

    private void forgetChoice() {
        choose("");
    }

    void propose() {
        condition(chosenShard.get()).ifPresent(condition -> {
            state.set(new Sampling(condition));
            sampling.run(
                    () -> new Proposer(connection.client())
                            .propose(condition.load().shard(), condition.kind() == Condition.Kind.HOT),
                    proposal -> state.set(new Proposed(condition, proposal)),
                    failure -> state.set(new Failed(condition, Words.reason(failure))));
        });
    }

    /** On Vitess the new shards need machines, which only its operator can give. */
    boolean canApply() {
        return connection.capabilities().managesServers();
    }

    void apply() {
        if (canApply()
                && actions.unfinished().isEmpty()
                && state.get() instanceof Proposed(Condition _, SplitProposal proposal)) {
            String source = proposal.shard().name();
            actions.perform(
                    new Action(
                            proposal.title() + " in " + proposal.shard().keyspace(),
                            ("Starts two new shards and copies the rows of %s to them while writes go on. Once every row"
                                            + " matches, traffic switches to them, and %s is removed with its servers.")
                                    .formatted(source, source),
                            "Split",
                            new SplitRun(new Admin(connection.client()), proposal)::run),
                    _ -> {
                        applying.set(false);
                        measure();
                    });
            applying.set(actions.unfinished().isPresent());
        }
    }

    ObservableList<String> keyspaces() {
        return keyspaces;
    }

    ObjectProperty<@Nullable String> keyspaceProperty() {
        return keyspace;
    }

    ReadOnlyObjectProperty<List<Condition>> conditionsProperty() {
        return conditions.getReadOnlyProperty();
    }

    /** Empty while none is chosen. */
    ReadOnlyStringProperty chosenShardProperty() {
        return chosenShard.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    /** Why the shards could not be measured, or nothing. */
    ReadOnlyStringProperty problemProperty() {
        return problem.getReadOnlyProperty();
    }

    ReadOnlyBooleanProperty applyingProperty() {
        return applying.getReadOnlyProperty();
    }
}
