/** What each database server is doing: sessions, locks, statement digests, deadlocks and InnoDB's gauges. */
@NullMarked
package org.shardscope.client.admin.activity;

import org.jspecify.annotations.NullMarked;
