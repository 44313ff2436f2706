package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.gateway.session.charset.CharsetSettings;
import org.shardscope.engine.gateway.session.charset.ClientCharsets;
import org.shardscope.engine.gateway.session.charset.ValuesAsSql;
import org.shardscope.engine.gateway.shard.Failures;
import org.shardscope.engine.gateway.shard.Isolation;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Setting;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Runs one SET. A server evaluates and checks the values, on a connection that is then wiped, and the session keeps
 * what they came to. If any entry fails, none takes effect.
 */
final class SetStatement {
    private final SessionState session;
    private final SessionQueries queries;
    private final StringJoiner forServer = new StringJoiner(", ", "SET ", "").setEmptyValue("");
    private final Set<String> userVariables = new LinkedHashSet<>();
    /** Whether each was set to its default. */
    private final Map<String, Boolean> systemVariables = new LinkedHashMap<>();

    private final List<Runnable> changes = new ArrayList<>();
    private ClientCharsets charsets;

    SetStatement(SessionState session, SessionQueries queries) {
        this.session = session;
        this.queries = queries;
        this.charsets = session.charsets;
    }

    void run(Statement.SetVariables statement) {
        for (Setting setting : statement.settings()) {
            switch (setting) {
                case Setting.Names names ->
                    charsets = new CharsetSettings(charsets).names(names.charset(), names.collation());
                case Setting.CharacterSet set -> charsets = new CharsetSettings(charsets).characterSet(set.charset());
                case Setting.User user -> {
                    forServer.add(UserVariables.sqlName(user.name()) + " = " + sql(user.value()));
                    userVariables.add(user.name());
                }
                case Setting.Variable variable -> add(variable.variable(), variable.value());
            }
        }
        if (forServer.length() > 0) {
            session.link.askAside(session.anyKeyspace(), this::tryOn);
        }
        changes.forEach(Runnable::run);
        session.setCharsets(charsets);
    }

    private void add(SystemVariable variable, Expression value) {
        String name = variable.name();
        GlobalVariables globals = session.services.globals;
        if (variable.scope() == SystemVariable.Scope.GLOBAL && globals.valueOf(name) != null) {
            changes.add(globals.setter(
                    name, value instanceof Expression.Default ? null : requireNonNullElse(text(value), "NULL")));
            return;
        }
        if (variable.scope() != SystemVariable.Scope.UNSPECIFIED && variable.scope() != SystemVariable.Scope.SESSION) {
            throw SqlError.unsupported("SET " + variable.scope() + ", as the cluster manages its servers' settings");
        }
        ServerVariables.checkName(name);
        boolean isDefault = value instanceof Expression.Default;
        if (CharsetSettings.VARIABLES.contains(name)) {
            String text = isDefault ? null : text(value);
            CharsetSettings settings = new CharsetSettings(charsets);
            charsets = text == null && !isDefault ? settings.toNull(name) : settings.variable(name, text);
        } else if (GatewayVariables.VITESS.contains(name)) {
            changes.add(GatewayVariables.vitessSetter(
                    name, isDefault ? null : requireNonNullElse(text(value), "NULL"), session));
        } else if (name.equals("autocommit")
                && value instanceof Literal literal
                && Set.of("0", "1").contains(literal.value())
                && literal.kind() != Literal.Kind.STRING) {
            // Drivers send this around every transaction, so it is spared the server.
            changes.add(() -> TransactionControl.setAutocommit(literal.value().equals("1"), session));
        } else if (variable.scope() == SystemVariable.Scope.UNSPECIFIED
                && name.equals(session.services.server().isolationVariable())) {
            // Written as @@name with no scope, it is for the next transaction only.
            String level = requireNonNullElse(text(value), "NULL").toUpperCase(Locale.ROOT);
            if (Stream.of(Isolation.values())
                    .noneMatch(known -> known.variableValue().equals(level))) {
                throw Failures.wrongValue(name, level);
            }
            changes.add(() -> TransactionControl.setTransaction(
                    new Statement.SetTransaction(variable.scope(), level, Statement.Access.UNSPECIFIED), session));
        } else {
            if (value instanceof Literal literal) {
                ServerVariables.checkValue(name, literal.value());
            }
            forServer.add("@@session." + Printer.identifier(name) + " = " + sql(value));
            systemVariables.put(name, isDefault || (name.equals("timestamp") && value.equals(Literal.of(0))));
        }
    }

    private Ok tryOn(PooledConnection connection) {
        ServerConnection server = connection.server();
        try {
            Ok ok = server.update(forServer.toString());
            session.diagnostics.collect(server);
            Map<String, String> constants =
                    UserVariables.read(userVariables, server::execute, session.services.server());
            changes.addFirst(() -> UserVariables.assign(constants, session));
            systemVariables.forEach((name, isDefault) -> {
                Literal value = ServerVariables.read(name, "", server);
                ServerVariables.checkValue(name, value.value());
                changes.add(() -> ServerVariables.apply(name, value, isDefault, session));
            });
            return ok;
        } finally {
            connection.reset();
        }
    }

    /** SQL for the value that any one server can evaluate. */
    private String sql(Expression value) {
        StatementFacts facts = new StatementFacts(value);
        if (facts.tables.isEmpty() && !facts.hasSideEffects()) {
            return Printer.print(new SessionValues(session).expression(value));
        }
        RowStream result = queries.evaluate(List.of(value));
        return ValuesAsSql.forUserVariable(
                result.toList().getFirst(), 0, result.columns().getFirst().type(), session.services.server());
    }

    private @Nullable String text(Expression value) {
        if (value instanceof Literal literal && literal.kind() != Literal.Kind.HEX) {
            return literal.kind() == Literal.Kind.NULL ? null : literal.value();
        }
        return queries.evaluate(List.of(value)).toList().getFirst().text(0);
    }
}
