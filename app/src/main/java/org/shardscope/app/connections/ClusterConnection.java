package org.shardscope.app.connections;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import org.shardscope.app.sqltext.ParsingJudge;
import org.shardscope.app.ui.Question;
import org.shardscope.client.Capabilities;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Topology;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.control.LocalCluster;

/** An open cluster or server. */
public final class ClusterConnection {
    private final ConnectionIdentity identity;
    private final ClusterClient client;
    private final Map<ClusterPart, String> missing;
    private final LiveTopology topology;
    private final Optional<LocalCluster> local;
    private final ReadOnlyBooleanWrapper readOnly = new ReadOnlyBooleanWrapper();

    /**
     * What was found on connecting.
     *
     * @param missing for each part that cannot be used, a sentence that says why
     */
    public record Survey(Topology topology, Map<ClusterPart, String> missing) {}

    /** A production connection starts read-only. */
    public ClusterConnection(
            ConnectionIdentity identity, ClusterClient client, Survey survey, Optional<LocalCluster> local) {
        this.identity = identity;
        this.client = client;
        missing = survey.missing();
        topology = new LiveTopology(client, survey.topology());
        this.local = local;
        client.judgeStatementsBy(new ParsingJudge());
        setReadOnly(identity.production());
    }

    public String id() {
        return identity.id();
    }

    public String name() {
        return identity.name();
    }

    public Capabilities capabilities() {
        return client.capabilities();
    }

    public boolean production() {
        return identity.production();
    }

    /** Where this connection's history, tabs and audit log belong. Create it with {@code Folders.createPrivate}. */
    public Path dataFolder() {
        return identity.dataFolder();
    }

    public ClusterClient client() {
        return client;
    }

    public LiveTopology topology() {
        return topology;
    }

    /** The keyspaces, or a plain server's own databases. Blocks. */
    public List<String> keyspaceNames() throws SqlFailure {
        if (capabilities().sharded()) {
            return topology.current().keyspaces().stream().map(Keyspace::name).toList();
        }
        try (SqlSession session = client.openSession("")) {
            return SchemaInspector.databases(session).stream()
                    .filter(name -> !Catalog.isSystemSchema(name))
                    .toList();
        }
    }

    public boolean has(ClusterPart part) {
        return missing(part).isEmpty();
    }

    /** Why a part cannot be used, as a sentence. */
    public Optional<String> missing(ClusterPart part) {
        return Optional.ofNullable(missing.get(part));
    }

    public void require(ClusterPart part) throws ClusterException {
        if (missing.get(part) instanceof String reason) {
            throw new ClusterException(reason);
        }
    }

    /** The engine, for what Vitess has no call for. */
    public Optional<LocalCluster> local() {
        return local;
    }

    /** What has been done to make a local cluster's replicas fall behind. */
    public Optional<String> replicaHandicap() {
        return local.flatMap(LocalCluster::replicaHandicap);
    }

    /** May be asked on any thread. */
    public boolean readOnly() {
        return client.readOnly();
    }

    public ReadOnlyBooleanProperty readOnlyProperty() {
        return readOnly.getReadOnlyProperty();
    }

    public void setReadOnly(boolean value) {
        client.setReadOnly(value);
        readOnly.set(value);
    }

    /** A question before a destructive action. It names this connection, and on production has the name typed. */
    public Question question(String title, String consequence, String action) {
        return new Question(
                title,
                consequence + "\n\nConnection: " + name() + (production() ? " (production)" : ""),
                action,
                production() ? Optional.of(name()) : Optional.empty());
    }
}
