import "reflect-metadata";

export { container, inject, injectable } from "tsyringe";
