package org.shardscope.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.TableExpression.Table;
import org.shardscope.engine.value.SqlError;

/** A whole statement. Where a record has {@code text}, that is the statement as typed, and is what gets printed. */
public sealed interface Statement extends Node
        permits Query,
                Statement.Insert,
                Statement.Update,
                Statement.Delete,
                Statement.SetVariables,
                Statement.SetTransaction,
                Statement.Use,
                Statement.Begin,
                Statement.Commit,
                Statement.Rollback,
                Statement.Savepoint,
                Statement.RollbackTo,
                Statement.Release,
                Statement.Show,
                Statement.Describe,
                Statement.Explain,
                Statement.Vexplain,
                Statement.Kill,
                Statement.LockTables,
                Statement.UnlockTables,
                Statement.NextValues,
                Statement.Do,
                Statement.WithVariables,
                Statement.CallProcedure,
                Statement.Ddl,
                Statement.Prepare,
                Statement.Execute,
                Statement.Deallocate,
                Statement.Maintenance,
                Statement.AlterMigration,
                AlterVSchema,
                LoadData,
                Statement.Other {

    /** What follows a write's keyword: whole hint and directive comments, and lower-case words such as "ignore". */
    record Modifiers(List<String> comments, List<String> words) {
        public static final Modifiers NONE = new Modifiers(List.of(), List.of());
        public static final Modifiers IGNORE = new Modifiers(List.of(), List.of("ignore"));

        public Modifiers {
            comments = List.copyOf(comments);
            words = List.copyOf(words);
        }

        public boolean ignore() {
            return words.contains("ignore");
        }
    }

    /** INSERT or REPLACE. {@code source} is a {@link Query.Values} for both the VALUES and the SET form. */
    record Insert(
            boolean replace,
            Modifiers modifiers,
            Table table,
            List<String> columns,
            Query source,
            @Nullable RowAlias rowAlias,
            List<Assignment> onDuplicate,
            List<SelectItem> returning)
            implements Statement {
        public record RowAlias(String name, List<String> columns) {
            public RowAlias {
                columns = List.copyOf(columns);
            }
        }

        public Insert {
            columns = List.copyOf(columns);
            onDuplicate = List.copyOf(onDuplicate);
            returning = List.copyOf(returning);
        }

        public static Insert of(TableName table, List<String> columns, List<List<Expression>> rows) {
            return new Insert(
                    false, Modifiers.NONE, Table.of(table, null), columns, Values.of(rows), null, List.of(), List.of());
        }

        public Insert withSource(List<String> columns, Query source) {
            return new Insert(replace, modifiers, table, columns, source, rowAlias, onDuplicate, returning);
        }

        public Insert withReturning(List<SelectItem> returning) {
            return new Insert(replace, modifiers, table, columns, source, rowAlias, onDuplicate, returning);
        }

        public Insert withTable(Table table) {
            return new Insert(replace, modifiers, table, columns, source, rowAlias, onDuplicate, returning);
        }
    }

    /** The WITH before an UPDATE or DELETE. */
    record Ctes(boolean recursive, List<Query.Cte> list) {
        public static final Ctes NONE = new Ctes(false, List.of());

        public Ctes {
            list = List.copyOf(list);
        }
    }

    record Update(
            Ctes with,
            Modifiers modifiers,
            List<TableExpression> tables,
            List<Assignment> assignments,
            @Nullable Expression where,
            List<OrderItem> orderBy,
            @Nullable Limit limit)
            implements Statement {
        public Update {
            tables = List.copyOf(tables);
            assignments = List.copyOf(assignments);
            orderBy = List.copyOf(orderBy);
        }

        public Update withFilter(@Nullable Expression where, List<OrderItem> orderBy, @Nullable Limit limit) {
            return new Update(with, modifiers, tables, assignments, where, orderBy, limit);
        }
    }

    /** {@code targets} is empty in the single-table form, where {@code from} is one {@link TableExpression.Table}. */
    record Delete(
            Ctes with,
            Modifiers modifiers,
            List<TableName> targets,
            List<TableExpression> from,
            @Nullable Expression where,
            List<OrderItem> orderBy,
            @Nullable Limit limit,
            List<SelectItem> returning)
            implements Statement {
        public Delete {
            targets = List.copyOf(targets);
            from = List.copyOf(from);
            orderBy = List.copyOf(orderBy);
            returning = List.copyOf(returning);
        }

        public Delete withFilter(@Nullable Expression where, List<OrderItem> orderBy, @Nullable Limit limit) {
            return new Delete(with, modifiers, targets, from, where, orderBy, limit, returning);
        }
    }

    record SetVariables(List<Setting> settings) implements Statement {
        public SetVariables {
            settings = List.copyOf(settings);
        }
    }

    /** One entry of a SET. A null charset is DEFAULT. */
    sealed interface Setting {
        record User(String name, Expression value) implements Setting {}

        /** A bare word such as ON or TRADITIONAL is given as a string literal. */
        record Variable(SystemVariable variable, Expression value) implements Setting {}

        record Names(@Nullable String charset, @Nullable String collation) implements Setting {}

        record CharacterSet(@Nullable String charset) implements Setting {}
    }

    /** An unspecified scope is the next transaction. {@code isolation} is as the variable has it: "READ-COMMITTED". */
    record SetTransaction(
            SystemVariable.Scope scope, @Nullable String isolation, Access access) implements Statement {}

    enum Access {
        UNSPECIFIED,
        READ_ONLY,
        READ_WRITE
    }

    /** A database or a Vitess target such as "shop:-80@replica"; empty for a bare USE. */
    record Use(String target) implements Statement {}

    record Begin(Access access, boolean consistentSnapshot) implements Statement {}

    record Commit(boolean chain, boolean release) implements Statement {}

    record Rollback(boolean chain, boolean release) implements Statement {}

    record Savepoint(String name) implements Statement {}

    record RollbackTo(String name) implements Statement {}

    record Release(String name) implements Statement {}

    /**
     * {@code kind} is the lower-case words without FULL, EXTENDED, GLOBAL, SESSION or LOCAL, which are in {@code
     * modifiers}: "tables", "columns", "index", "create table", "vitess_shards", "vschema tables". Synonyms become
     * "columns", "index", "databases" and "create database". {@code object} is the table or routine shown, and {@code
     * database} is the database named in any position. {@code limit} is read only for warnings and errors.
     */
    record Show(
            String kind,
            List<String> modifiers,
            @Nullable TableName object,
            @Nullable String database,
            @Nullable String like,
            @Nullable Expression where,
            @Nullable Limit limit,
            String text)
            implements Statement {
        public Show {
            modifiers = List.copyOf(modifiers);
        }
    }

    /** DESCRIBE or EXPLAIN of a table, with an optional column pattern. */
    record Describe(TableName table, @Nullable String column) implements Statement {}

    /** {@code options} is lower-case text such as "format=json" or "analyze", or empty. */
    record Explain(String options, Statement statement) implements Statement {}

    record Vexplain(Vexplain.Kind kind, List<String> comments, Statement statement) implements Statement {
        public enum Kind {
            PLAN,
            QUERIES,
            ALL,
            TRACE,
            KEYS
        }

        public Vexplain {
            comments = List.copyOf(comments);
        }
    }

    record Kill(boolean queryOnly, Expression connectionId) implements Statement {}

    record LockTables(List<TableLock> locks) implements Statement {
        /** {@code mode} is lower-case words such as "read local" or "write". */
        public record TableLock(TableName table, @Nullable String alias, String mode) {}

        public LockTables {
            locks = List.copyOf(locks);
        }
    }

    record UnlockTables() implements Statement {}

    /** Vitess's {@code SELECT NEXT count VALUES FROM sequence}. */
    record NextValues(Expression count, TableName sequence) implements Statement {}

    /** MariaDB's {@code SET STATEMENT variable = value FOR statement}, for a read or a write. */
    record WithVariables(List<Setting> settings, Statement statement) implements Statement {
        public WithVariables {
            settings = List.copyOf(settings);
        }
    }

    record Do(List<Expression> expressions) implements Statement {
        public Do {
            expressions = List.copyOf(expressions);
        }
    }

    record CallProcedure(TableName procedure, List<Expression> arguments) implements Statement {
        public CallProcedure {
            arguments = List.copyOf(arguments);
        }
    }

    /**
     * {@code names} are the objects; for an index or a new trigger it is the table, and for RENAME each old name and
     * then its new one. {@code conditional} is IF EXISTS or IF NOT EXISTS.
     */
    record Ddl(
            Action action,
            ObjectKind kind,
            List<TableName> names,
            boolean temporary,
            boolean conditional,
            @Nullable DdlDetail detail,
            String text)
            implements Statement {
        public enum Action {
            CREATE,
            CREATE_OR_REPLACE,
            ALTER,
            DROP,
            RENAME,
            TRUNCATE
        }

        public Ddl {
            names = List.copyOf(names);
        }

        /** The text with no such database before any name, so that it acts in the connection's own. */
        public String withoutQualifier(String database, Dialect dialect) {
            StringBuilder bare = new StringBuilder(text);
            List<Lexeme> words = Lexeme.scan(text, dialect);
            for (int i = words.size() - 3; i >= 0; i--) {
                if (words.get(i).value().equals(database)
                        && words.get(i + 1).key().equals(".")) {
                    bare.delete(words.get(i).start(), words.get(i + 2).start());
                }
            }
            if (!(Parser.parse(bare.toString(), dialect) instanceof Ddl parsed)
                    || !parsed.names()
                            .equals(List.of(TableName.of(names.getFirst().name())))) {
                throw SqlError.unsupported("naming the table in this way in a schema change");
            }
            return bare.toString();
        }
    }

    /** {@code source} gives the text of the statement to prepare. */
    record Prepare(String name, Expression source) implements Statement {}

    record Execute(String name, List<Expression> values) implements Statement {
        public Execute {
            values = List.copyOf(values);
        }
    }

    /** DEALLOCATE PREPARE or DROP PREPARE. */
    record Deallocate(String name) implements Statement {}

    record Maintenance(Maintenance.Kind kind, List<TableName> tables, String text) implements Statement {
        public enum Kind {
            ANALYZE,
            OPTIMIZE,
            CHECK,
            REPAIR
        }

        public Maintenance {
            tables = List.copyOf(tables);
        }
    }

    /**
     * ALTER VITESS_MIGRATION.
     *
     * @param uuid null for ALL
     * @param command null for a form that only Vitess has, such as THROTTLE
     */
    record AlterMigration(@Nullable String uuid, @Nullable Command command, String text) implements Statement {
        public enum Command {
            LAUNCH,
            COMPLETE,
            POSTPONE_COMPLETE,
            CANCEL,
            RETRY,
            CLEANUP,
            FORCE_CUTOVER
        }
    }

    /** A statement known only by its lower-case first word, such as "grant", "flush" or "xa". */
    record Other(String keyword, String text) implements Statement {}
}
