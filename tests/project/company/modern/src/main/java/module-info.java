module company.modern {
    exports modern;
}
