package org.shardscope.client.admin.activity;

/** A figure of a server's storage engine. The names are stored. */
public enum InnoDbGauge {
    DISK_READS("Buffer pool reads from disk", true, "Innodb_buffer_pool_reads"),
    READ_REQUESTS("Buffer pool read requests", true, "Innodb_buffer_pool_read_requests"),
    ROW_LOCK_WAITS("Row lock waits", true, "Innodb_row_lock_waits"),
    DEADLOCKS("Deadlocks", true, "Innodb_deadlocks", "lock_deadlocks"),
    HISTORY_LENGTH("History list length", false, "Innodb_history_list_length", "trx_rseg_history_len"),
    CONNECTIONS("Connections", false, "Threads_connected");

    private final String title;
    private final boolean rate;
    private final String status;
    private final String metric;

    InnoDbGauge(String title, boolean rate, String status) {
        this(title, rate, status, status);
    }

    InnoDbGauge(String title, boolean rate, String status, String metric) {
        this.title = title;
        this.rate = rate;
        this.status = status;
        this.metric = metric;
    }

    public String title() {
        return title;
    }

    /** Whether it is given per second. */
    public boolean isRate() {
        return rate;
    }

    boolean isNamed(String name) {
        return status.equalsIgnoreCase(name) || metric.equalsIgnoreCase(name);
    }
}
