package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.gateway.schema.ManagedKeyspaces;
import org.shardscope.engine.sql.AlterVSchema;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.MarginComments;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;

/** CREATE, ALTER and DROP DATABASE, and ALTER VSCHEMA, which commit the open transaction and go to the control plane. */
final class KeyspaceStatements {
    private final SessionState session;

    KeyspaceStatements(SessionState session) {
        this.session = session;
    }

    Ok alterVSchema(AlterVSchema statement) {
        session.requireWritable();
        session.commit();
        session.services
                .keyspaces()
                .alterVSchema(session.keyspaceOf(statement.target().schema()), statement);
        return Ok.EMPTY;
    }

    Ok database(Ddl ddl) {
        session.requireWritable();
        session.commit();
        String name = ddl.names().isEmpty()
                ? session.keyspaceOf(null)
                : ddl.names().getFirst().name();
        return switch (ddl.action()) {
            case CREATE -> create(name, ddl);
            case DROP -> drop(name, ddl);
            case ALTER -> alter(name, (DdlDetail.DatabaseOptions) requireNonNull(ddl.detail()));
            default -> throw SqlError.unsupported(ddl.action().name().replace('_', ' ') + " DATABASE");
        };
    }

    private Ok create(String name, Ddl ddl) {
        if (!session.services.keyspaces().create(name)) {
            return SchemaStatements.noteOrFail(
                    ddl,
                    new SqlError(ErrorCode.DATABASE_EXISTS, "Can't create database '" + name + "'; database exists"),
                    session);
        }
        if (ddl.detail() instanceof DdlDetail.DatabaseOptions options
                && !options.sql().isEmpty()) {
            // The new keyspace is a change of layout, which would otherwise start this statement again.
            session.link.beginStatement(MarginComments.of(ddl.text()));
            try {
                setOptions(name, options);
            } catch (SqlError e) {
                session.services.keyspaces().drop(name);
                throw e;
            }
        }
        return new Ok(1, 0, 0, "");
    }

    private Ok alter(String name, DdlDetail.DatabaseOptions options) {
        if (options.characters().isEmpty()
                || !options.characters().equals(options.options().list())
                || !session.chosenShards().isEmpty()) {
            throw SqlError.unsupported("ALTER DATABASE of anything but a whole keyspace's character set and collation");
        }
        setOptions(name, options);
        return new Ok(1, 0, 0, "");
    }

    private void setOptions(String name, DdlDetail.DatabaseOptions options) {
        for (ShardId shard : session.catalog().keyspace(name).shards()) {
            ShardQuery alter =
                    new ShardQuery(shard, "ALTER DATABASE " + Printer.identifier(name) + " " + options.sql());
            session.link.run(false, session.diagnostics, shards -> shards.aside(alter, PlanType.DDL));
        }
    }

    /** The tables go first, in the usual way, which waits for their users and spares those that a workflow copies. */
    private Ok drop(String name, Ddl ddl) {
        Keyspace keyspace = session.catalog().findKeyspace(name);
        if (keyspace == null) {
            return SchemaStatements.noteOrFail(
                    ddl,
                    new SqlError(
                            ErrorCode.NO_DATABASE_TO_DROP,
                            "Can't drop database '" + name + "'; database doesn't exist"),
                    session);
        }
        if (!session.chosenShards().isEmpty()) {
            throw SqlError.unsupported("DROP DATABASE on a target that names shards");
        }
        ManagedKeyspaces keyspaces = session.services.keyspaces();
        Schema schema = requireNonNull(keyspace.schema());
        session.with(
                "foreign_key_checks",
                "0",
                () -> dropAll(ObjectKind.TABLE, name, schema.tables().keySet()));
        dropAll(ObjectKind.VIEW, name, schema.views().keySet());
        if (!keyspaces.drop(name)) {
            session.diagnostics.warn(
                    ErrorCode.GENERAL,
                    "The keyspace '%s' is now empty, but stays as the cluster's last".formatted(name));
        }
        if (name.equals(session.target.keyspace())) {
            session.target = Target.NONE;
            session.use("");
        }
        return new Ok(schema.tables().size() + schema.views().size(), 0, 0, "");
    }

    private Ok dropAll(ObjectKind kind, String keyspace, Set<String> names) {
        String sql = names.stream()
                .map(name -> Printer.print(new TableName(keyspace, name)))
                .collect(Collectors.joining(", ", "DROP " + kind + " IF EXISTS ", ""));
        return names.isEmpty()
                ? Ok.EMPTY
                : new SchemaStatements(session)
                        .empty((Ddl) Parser.parse(sql, session.dialect), session.services.tableHomes(keyspace));
    }
}
