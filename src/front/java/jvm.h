// A JVM that runs our driver of javac (driver/), and exchanges messages with it.
//
// A message is a list of strings of bytes. It is written as their number, and then each with its
// length before it. Those numbers have four bytes, the highest first.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define JVM_ERROR (g_quark_from_static_string("tvla3-jvm"))

typedef struct Jvm Jvm;

// The folder of the JDK that JAVA_HOME names, or else of the javac on the PATH; or NULL. The caller
// frees it.
char *jdk_find(void);

// The JVM leaves no file behind, and ends with this process at the latest.
Jvm *jvm_new(const char *jdk, GError **error);
void jvm_free(Jvm *jvm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Jvm, jvm_free)

// From now on, all messages together may take so long.
void jvm_allow(Jvm *jvm, double seconds);

// A message holds GString.
GPtrArray *message_new(void);
void message_add(GPtrArray *message, const char *bytes, gssize length);

// Sends the message unless it is NULL, and returns the next that comes. Fails at the end of the
// allowed time, on Ctrl-C, and if the JVM has ended. That is of no further use then.
GPtrArray *jvm_exchange(Jvm *jvm, const GPtrArray *message, GError **error);
