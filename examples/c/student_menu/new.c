// expect: proved with --reference old.c
// expect: refuted with --reference old.c -DBUG
// BUG: uninitialised read. enqueue never sets the new node's next.
#include <stdio.h>
#include <stdlib.h>

typedef struct qnode *NODEPTR;
struct qnode {
    int data;
    NODEPTR next;
};

NODEPTR front, rear;

void enqueue(int item) {
    NODEPTR nn = (NODEPTR) malloc(sizeof(struct qnode));
    nn -> data = item;
#ifndef BUG
    nn -> next = 0;
#endif
    if (front == 0) {
        front = rear = nn;
    }
    else {
        rear -> next = nn;
        rear = nn;
    }
}

void dequeue() {
    if (front == 0) {
        puts("Queue underflow");
    }
    else {
        NODEPTR t = front;
        int item = t -> data;
        front = front -> next;
        free(t);    // rear dangles if that was the last node, but is set before it is used again
        printf("Deleted ");
        printf("%d\n", item);
    }
}

void display() {
    NODEPTR t;
    if (!front) {
        puts("Queue is empty");
        return;
    }
    t = front;
    do {
        printf("%d", t -> data);
        printf(" -> ");
        t = t -> next;
    } while (t);
    printf("NULL");
    putchar('\n');
}

int main() {
    int choice = 0, item;
    do {
        puts("1.Insert 2.Delete 3.Display 4.Exit");
        if (scanf("%d", &choice) != 1) break;
        if (choice == 1) { scanf("%d", &item); enqueue(item); }
        else if (choice == 2) dequeue();
        else if (choice == 3) display();
        else if (choice != 4) puts("Wrong choice");
    } while (choice != 4);
    return 0;
}
