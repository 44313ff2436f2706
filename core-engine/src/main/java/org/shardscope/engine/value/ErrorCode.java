package org.shardscope.engine.value;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** The errors that the engine raises or acts on, with the numbers and SQL states that MySQL's clients know. */
public enum ErrorCode {
    /** The warning of Vitess for a commit that only some shards made. */
    PARTIAL_COMMIT(301, "HY000"),
    DATABASE_EXISTS(1007, "HY000"),
    NO_DATABASE_TO_DROP(1008, "HY000"),
    CHANGED_SINCE_SNAPSHOT(1020, "HY000"),
    CANNOT_WRITE_FILE(1026, "HY000"),
    TOO_MANY_CONNECTIONS(1040, "08004"),
    OUT_OF_MEMORY(1041, "HY000"),
    BAD_HANDSHAKE(1043, "08S01"),
    DATABASE_ACCESS_DENIED(1044, "42000"),
    ACCESS_DENIED(1045, "28000"),
    NO_DATABASE_SELECTED(1046, "3D000"),
    UNKNOWN_COMMAND(1047, "08S01"),
    NULL_NOT_ALLOWED(1048, "23000"),
    UNKNOWN_DATABASE(1049, "42000"),
    TABLE_EXISTS(1050, "42S01"),
    UNKNOWN_TABLE(1051, "42S02"),
    AMBIGUOUS_NAME(1052, "23000"),
    SHUTTING_DOWN(1053, "08S01"),
    UNKNOWN_COLUMN(1054, "42S22"),
    CANNOT_GROUP_ON(1056, "42000"),
    DUPLICATE_COLUMN(1060, "42S21"),
    DUPLICATE_KEY(1062, "23000"),
    SYNTAX(1064, "42000"),
    EMPTY_QUERY(1065, "42000"),
    WRONG_FIELD_TERMINATORS(1083, "42000"),
    BLOB_IN_FIXED_ROW(1084, "42000"),
    TARGET_TABLE_READ(1093, "HY000"),
    UNKNOWN_THREAD(1094, "HY000"),
    NO_TABLES_USED(1096, "HY000"),
    WRONG_DATABASE_NAME(1102, "42000"),
    /** A failure for which MySQL has no code of its own. */
    GENERAL(1105, "HY000"),
    UNKNOWN_TARGET_TABLE(1109, "42S02"),
    MISPLACED_AGGREGATE(1111, "HY000"),
    UNKNOWN_CHARSET(1115, "42000"),
    WRONG_VALUE_COUNT(1136, "21S01"),
    TABLE_ACCESS_DENIED(1142, "42000"),
    NO_SUCH_TABLE(1146, "42S02"),
    PACKET_TOO_LARGE(1153, "08S01"),
    TOO_MANY_ROWS(1172, "42000"),
    UNSAFE_UPDATE(1175, "HY000"),
    NO_SUCH_KEY(1176, "42000"),
    COMMIT_FAILED(1180, "HY000"),
    UNKNOWN_VARIABLE(1193, "HY000"),
    WRONG_VARIABLE_SCOPE(1238, "HY000"),
    LOCK_WAIT_TIMEOUT(1205, "HY000"),
    WRONG_ARGUMENTS(1210, "HY000"),
    DEADLOCK(1213, "40001"),
    WRONG_USAGE(1221, "HY000"),
    WRONG_COLUMN_COUNT(1222, "21000"),
    PRIVILEGE_NEEDED(1227, "42000"),
    WRONG_VALUE_FOR_VARIABLE(1231, "42000"),
    NOT_SUPPORTED(1235, "42000"),
    CANNOT_READ_BINLOG(1236, "HY000"),
    WRONG_OPERAND_COLUMNS(1241, "21000"),
    UNKNOWN_PREPARED_STATEMENT(1243, "HY000"),
    ILLEGAL_REFERENCE(1247, "42S22"),
    DERIVED_TABLE_NEEDS_ALIAS(1248, "42000"),
    COLLATION_CHARSET_MISMATCH(1253, "42000"),
    TOO_FEW_FIELDS(1261, "01000"),
    TOO_MANY_FIELDS(1262, "01000"),
    UNKNOWN_COLLATION(1273, "HY000"),
    TABLE_NOT_UPDATABLE(1288, "HY000"),
    READ_ONLY_SERVER(1290, "HY000"),
    CANNOT_PREPARE(1295, "HY000"),
    STORAGE_ENGINE_FAILED(1296, "HY000"),
    DIVISION_BY_ZERO(1365, "22012"),
    INVALID_CHARACTERS(1300, "HY000"),
    NO_SUCH_SAVEPOINT(1305, "42000"),
    INTERRUPTED(1317, "70100"),
    NO_DATA(1329, "02000"),
    WRONG_COLUMN_LIST(1353, "HY000"),
    NO_DEFAULT_VALUE(1364, "HY000"),
    WRONG_VALUE_FOR_COLUMN(1366, "22007"),
    ILLEGAL_VALUE_FOR_TYPE(1367, "22007"),
    TOO_MANY_PLACEHOLDERS(1390, "HY000"),
    UNKNOWN_XID(1397, "XAE04"),
    XA_ROLLED_BACK(1402, "XA100"),
    DATA_TOO_LONG(1406, "22001"),
    VARIABLE_IN_FIXED_ROW(1409, "HY000"),
    /** MySQL's "Table definition has changed, please retry transaction". */
    STALE_PLAN(1412, "HY000"),
    /** Clients reserve 2002 and 2013 for themselves, so this and the next take the numbers of a foreign data source. */
    SERVER_UNREACHABLE(1429, "HY000"),
    CONNECTION_LOST(1430, "HY000"),
    NESTED_TOO_DEEPLY(1436, "HY000"),
    ROW_IS_REFERENCED(1451, "23000"),
    NO_REFERENCED_ROW(1452, "23000"),
    TOO_MANY_PREPARED_STATEMENTS(1461, "42000"),
    RECURSIVE_VIEW(1462, "HY000"),
    OUT_OF_IDS(1467, "HY000"),
    PLUGIN_NOT_LOADED(1524, "HY000"),
    WRONG_VALUE(1525, "HY000"),
    TRANSACTION_IN_PROGRESS(1568, "25001"),
    SPACE_AFTER_FUNCTION_NAME(1630, "42000"),
    OUT_OF_RANGE(1690, "22003"),
    DUPLICATE_IN_CHILD(1761, "23000"),
    READ_ONLY_TRANSACTION(1792, "25006"),
    MALFORMED_PACKET(1835, "HY000"),
    READ_ONLY_MODE(1836, "HY000"),
    CONNECTION_KILLED(1927, "70100"),
    MARIADB_STATEMENT_TIMEOUT(1969, "70100"),
    CASCADE_TOO_DEEP(3008, "HY000"),
    STATEMENT_TIMEOUT(3024, "HY000"),
    LOCK_NOT_FREE(3572, "HY000"),
    CHECK_VIOLATED(3819, "HY000"),
    /** A query met a value which the column store cannot compute as a server would. */
    COLUMN_STORE_INEXACT(3877, "HY000"),
    /** The column store lacks a query's tables, or does not have them up to date in time. */
    COLUMN_STORE_UNAVAILABLE(3889, "HY000"),
    LOCAL_FILES_DISABLED(3948, "42000"),
    MARIADB_LOCAL_FILES_DISABLED(4166, "HY000");

    private static final Map<Integer, ErrorCode> BY_NUMBER =
            Arrays.stream(values()).collect(toUnmodifiableMap(ErrorCode::number, code -> code));

    private final int number;
    private final String sqlState;

    ErrorCode(int number, String sqlState) {
        this.number = number;
        this.sqlState = sqlState;
    }

    /** Empty for the many errors of a server that the engine only passes on. */
    public static Optional<ErrorCode> numbered(int number) {
        return Optional.ofNullable(BY_NUMBER.get(number));
    }

    public int number() {
        return number;
    }

    public String sqlState() {
        return sqlState;
    }
}
