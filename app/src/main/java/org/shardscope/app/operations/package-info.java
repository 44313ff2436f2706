/** The Operations screen: backups, stuck transactions and the audit log. */
@NullMarked
package org.shardscope.app.operations;

import org.jspecify.annotations.NullMarked;
