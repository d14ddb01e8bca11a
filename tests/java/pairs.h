// The comparisons of Java files that the `// expect:` lines in examples/ ask for.
#pragma once

#include "base/verdict.h"
#include "front/java/load.h"
#include "support/support.h"

// For a script: those of the JDK that tvla3 uses, with options that let them start sooner.
#define JDK_TOOL "\"${JAVA_HOME:+$JAVA_HOME/bin/}\""
#define JAVA JDK_TOOL "java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
#define JAVAC JDK_TOOL "javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -g -proc:none -nowarn"

typedef struct JavaCase {
  char *reference;
  char *replacement;
  bool nulls;
  Verdict verdict;
} JavaCase;

// Whether tvla3 was built with a JDK. The second skips the test if not.
bool has_java(void);
void skip_without_java(void);

// The newest Java that this javac compiles, such as 17.
int javac_release(void);

// JavaCase, in a fixed order. The caller frees the array.
GPtrArray *java_cases_list(void);

// Fails the test if the operand does not load.
Program *java_load(const JavaBuild *build, const char *operand, Sources *sources);
