package org.shardscope.app.balance;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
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
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.support.ClusterException;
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

    private record Reading(List<String> keyspaces, Optional<String> keyspace, List<Condition> conditions) {}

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
    private final Tasks tasks;
    private final Watcher watcher;
    private final BackgroundTask sampling;
    private Optional<FutureTask<SplitProposal>> sampler = Optional.empty();
    private boolean measuring;
    private boolean closed;

    BalanceViewModel(ClusterConnection connection, Actions actions, Tasks tasks) {
        this.connection = connection;
        this.actions = actions;
        this.tasks = tasks;
        watcher = new Watcher(connection);
        sampling = tasks.newTask();
        keyspace.set(connection
                .topology()
                .current()
                .mainKeyspace()
                .map(Keyspace::name)
                .orElse(null));
        keyspace.subscribe((_, _) -> {
            conditions.set(List.of());
            forgetChoice();
            measure();
        });
    }

    /** Does nothing while the last measurement is under way. */
    void measure() {
        if (measuring || closed) {
            return;
        }
        measuring = true;
        Optional<String> name = Optional.ofNullable(keyspace.get());
        tasks.run(() -> read(name), this::show, failure -> {
            measuring = false;
            conditions.set(List.of());
            problem.set(Words.reason(failure));
        });
    }

    private Reading read(Optional<String> name) throws ClusterException {
        connection.client().vtctld();
        Topology topology = connection.client().topology();
        Optional<Keyspace> found = name.flatMap(topology::keyspace);
        return new Reading(
                topology.keyspaces().stream().map(Keyspace::name).toList(),
                name,
                found.isEmpty() ? List.of() : Condition.of(watcher.measure(found.get())));
    }

    private void show(Reading reading) {
        measuring = false;
        problem.set("");
        keyspaces.retainAll(reading.keyspaces());
        reading.keyspaces().stream().filter(name -> !keyspaces.contains(name)).forEach(keyspaces::add);
        if (closed || !reading.keyspace().equals(Optional.ofNullable(keyspace.get()))) {
            measure();
            return;
        }
        conditions.set(reading.conditions());
        Optional<Condition> chosen = condition(chosenShard.get());
        if (chosen.isEmpty()) {
            forgetChoice();
            Condition.worst(reading.conditions()).ifPresent(this::raise);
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
            stopSampling();
            chosenShard.set(shard);
            state.set(condition(shard).<State>map(Chosen::new).orElse(Phase.NOTHING_CHOSEN));
        }
    }

    private void forgetChoice() {
        choose("");
    }

    void propose() {
        condition(chosenShard.get()).ifPresent(condition -> {
            stopSampling();
            FutureTask<SplitProposal> own = new FutureTask<>(() -> new Proposer(connection.client())
                    .propose(condition.load().shard(), condition.kind() == Condition.Kind.HOT));
            sampler = Optional.of(own);
            state.set(new Sampling(condition));
            sampling.run(
                    () -> {
                        own.run();
                        return own.get();
                    },
                    proposal -> state.set(new Proposed(condition, proposal)),
                    failure -> state.set(new Failed(
                            condition, Words.reason(Objects.requireNonNullElse(failure.getCause(), failure)))));
        });
    }

    private void stopSampling() {
        sampling.cancel();
        sampler.ifPresent(task -> task.cancel(true));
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

    void close() {
        closed = true;
        stopSampling();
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
